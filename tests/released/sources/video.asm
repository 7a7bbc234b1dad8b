; The video BIOS in text and graphics modes, and then the card's registers in Mode X.

%include "results.inc"

; set_registers PORT, VALUE_AND_INDEX...
%macro set_registers 2-*
        mov     dx, %1
%rep %0 - 1
%rotate 1
        mov     ax, %1
        out     dx, ax
%endrep
%endmacro

; draw_in MODE...
%macro draw_in 1-*
%rep %0
        service 10h, %1
        call    draw
        keep    si, di
%rotate 1
%endrep
%endmacro

        cpu     8086
        org     100h

        mov     bl, 0
        service 10h, 1112h                      ; fifty rows
        mov     cx, 0007h
        service 10h, 0100h
        mov     bx, 001Eh
        mov     cx, 5
        mov     dx, 0A05h
        mov     bp, text
        service 10h, 1301h
        mov     bh, 70h
        xor     cx, cx
        mov     dx, 144Fh
        service 10h, 0602h
        service 10h, 0701h
        mov     bh, 0
        service 10h, 0300h
        keep    cx, dx
        mov     dx, 0906h
        service 10h, 0200h
        service 10h, 0800h
        keep    ax
        service 10h, 0501h
        service 10h, 0F00h
        keep    ax, bx
        service 10h, 1A00h
        keep    bx
        mov     bl, 10h
        service 10h, 1200h
        keep    bx, cx
        mov     bh, 6
        service 10h, 1130h
        keep    cx, dx
        push    cs
        pop     es

        draw_in 04h, 06h, 0Dh, 10h, 12h, 13h
        mov     bx, 1
        mov     cx, 2
        mov     dx, text
        service 10h, 1012h
        mov     bx, 77
        service 10h, 1015h
        keep    cx, dx

; Mode X: a plane at a time, a copy through the latches, a split screen and panning.
        set_registers 3C4h, 0604h, 0F02h
        set_registers 3D4h, 0014h, 0E317h
        mov     ax, 0A000h
        mov     es, ax
        mov     ds, ax
        mov     di, 80 * 20
        mov     bx, 2001h
.plane: mov     dx, 3C4h
        mov     al, 02h
        mov     ah, bl
        out     dx, ax
        mov     al, bh
        mov     cx, 80 * 10
        rep stosb
        sub     di, 80 * 5
        add     bx, 0501h
        cmp     bl, 16
        jb      .plane
        set_registers 3CEh, 4105h
        xor     si, si
        mov     di, 80 * 120 + 10
        mov     cx, 80 * 60
        rep movsb
        set_registers 3CEh, 4005h, 0204h
        mov     ax, [80 * 40]
        keep    ax
        set_registers 3D4h, 0A00Dh, 2C18h, 0109h
        retrace
        mov     dl, 0C0h
        mov     al, 33h
        out     dx, al
        mov     al, 2
        out     dx, al
        retrace
        finish  0

; Prints and plots through the BIOS. Out: SI = a pixel and DI = a character, as read back.
draw:   mov     bx, 0003h
        service 10h, 0E00h + 'A'
        mov     cx, 3
        service 10h, 0900h + 'b'
        service 10h, 0800h
        xchg    ax, di
        mov     cx, 100
        mov     dx, 9
        service 10h, 0C07h
        service 10h, 0C82h
        service 10h, 0D00h
        xchg    ax, si
        ret

text:   db      "Hello!"
