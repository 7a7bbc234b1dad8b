; What the start-up code of Turbo Pascal and Turbo C asks for.

        org     100h
        dos     3000h
        expect  ax, 0005h
        int     11h
        expect  ax, 0027h                       ; with an x87
        int     12h
        expect  ax, 640
        mov     bx, 1000h
        dos_ok  4A00h
        mov     bx, 30
        dos_ok  6700h
        dos_ok  5800h
        expect  ax, 0
        xor     bx, bx
        dos_ok  4400h
        and     dx, 83h
        expect  dx, 83h                         ; the console
        mov     dx, buffer
        dos_ok  3800h
        expect  byte [buffer + 9], '.'
        dos     3300h
        expect  dl, 0
        dos     6200h
        expect  bx, PSP
        dos     2F00h
        expect  bx, 80h
        dos     3400h
        expect  byte [es:bx], 0
        bios    2Fh, 1600h
        expect  al, 0                           ; no Windows
        dos     7160h
        expect  ax, 7100h                       ; no long names

; An emulated x87 instruction is patched into the real one the first time that it runs.
        hook    37h, patch
        fninit
        fld1
        db      0CDh, 37h, 1Eh                  ; fistp dword [buffer]
        dw      buffer
        expect  dword [buffer], 1

; The delay loop's count for one tick, divided by 55, fits in a word at the default speed.
        set_segment es, 0
        mov     bl, [es:TICKS]
.edge:  cmp     bl, [es:TICKS]
        je      .edge
        mov     bl, [es:TICKS]
        xor     ax, ax
        cwd
.count: add     ax, 1
        adc     dx, 0
        jc      .count
        cmp     bl, [es:TICKS]
        je      .count
        mov     cx, 55
        div     cx
        expect_between ax, 3980, 4000
        pass

patch:  mov     bp, sp
        sub     word [bp], 2
        mov     si, [bp]
        add     word [si], 0DB9Bh - 37CDh
        iret
buffer:
