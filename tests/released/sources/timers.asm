; Measures the program's own speed against the timer, the beam and the clock, and beeps.

%include "results.inc"

; Reads timer 0 into AX.
%macro read_timer 0
        mov     al, 0
        out     43h, al
        in      al, 40h
        mov     ah, al
        in      al, 40h
        xchg    al, ah
%endmacro

        cpu     8086
        org     100h

        service 10h, 13h
        mov     ax, 0A000h
        mov     es, ax
        read_timer
        keep    ax

; Timer 0 at about 1,000 Hz, with a handler that plots how far the main loop has counted.
        push    es
        service 21h, 3508h
        mov     [old_handler], bx
        mov     [old_handler + 2], es
        pop     es
        mov     dx, fast_handler
        service 21h, 2508h
        mov     al, 34h
        out     43h, al
        mov     al, 0A9h
        out     40h, al
        mov     al, 04h
        out     40h, al
        xor     di, di
.count: inc     di
        cmp     byte [ticks], 50
        jb      .count
        keep    di

; A frame, in turns of a loop and in ticks.
        retrace
        xor     cx, cx
.frame: inc     cx
        in      al, dx
        test    al, 8
        jnz     .frame
        retrace
        mov     ax, [ticks]
        keep    cx, ax

; The BIOS's handler and rate again, with a hook on the tick that it offers.
        cli
        mov     al, 36h
        out     43h, al
        mov     al, 0
        out     40h, al
        out     40h, al
        lds     dx, [old_handler]
        service 21h, 2508h
        push    cs
        pop     ds
        mov     dx, tick_hook
        service 21h, 251Ch
        sti

        mov     al, 0B6h                        ; 440 Hz on timer 2, through the speaker
        out     43h, al
        mov     al, 98h
        out     42h, al
        mov     al, 0Ah
        out     42h, al
        in      al, 61h
        or      al, 3
        out     61h, al
        hlt
        hlt
        and     al, ~3
        out     61h, al

        mov     cx, 1
        xor     dx, dx
        service 15h, 8600h
        keep_carry
        service 1Ah, 0000h
        keep    cx, dx
        service 1Ah, 0200h
        keep    cx, dx
        service 1Ah, 0400h
        keep    cx, dx
        mov     al, 09h                         ; the year, from the CMOS
        out     70h, al
        in      al, 71h
        mov     bx, [ticks]
        keep    ax, bx
        finish  0

fast_handler:
        push    ax
        mov     al, [cs:ticks]
        mov     [es:di], al
        mov     al, 20h
        out     20h, al
        pop     ax
tick_hook:
        inc     word [cs:ticks]
        iret

ticks:       dw 0
old_handler: dd 0
