; Under DOS addresses wrap at 1 MB, until a program turns address line 20 on in one of three ways.

        org     100h
HIGH    equ     PSP * 16 + 10h                  ; from FFFF:HIGH on lies this program again

%macro expect_wrap 1
        inc     byte [probe]
        mov     al, [probe]
        cmp     al, [es:HIGH + probe]
        require %1
%endmacro

        set_segment es, 0FFFFh
        expect_wrap e
        call    0FFFFh:HIGH + far_routine
        expect  cx, 1234h
        push    es
        pop     ds
        mov     dx, HIGH + device
        dos_ok  3D00h                           ; DOS sees the wrap too
        push    cs
        pop     ds

        outb    92h, 2
        expect_wrap ne
        expect_port 92h, 2
        bios    15h, 2400h
        expect_wrap e
        bios    15h, 2401h
        expect_wrap ne
        bios    15h, 2402h
        expect  ax, 1
        outb    64h, 0D1h
        outb    60h, 0DDh
        expect_wrap e
        outb    64h, 0DFh
        expect_wrap ne
        pass

far_routine:
        mov     cx, 1234h
        retf
probe:  db      0
device: db      "NUL", 0
