; 640x480 in true colour: a plasma with one store for each pixel, and a bank switch whenever the window is full.
        cpu     386
        org     100h
        cld
        mov     ax, 4F02h
        mov     bx, 112h
        int     10h
        push    0A000h
        pop     es
        xor     bx, bx
wave:   mov     al, bl                  ; a parabola will do for a sine
        imul    al
        shr     ax, 7
        mov     [waves + bx], al
        inc     bl
        jnz     wave

frame:  call    first_bank
        xor     di, di
        mov     bp, 480
row:    mov     cx, 640
        mov     si, [frames]
pixel:  lea     bx, [bp + si]
        mov     bh, 0
        movzx   eax, byte [waves + bx]  ; red
        shl     eax, 16
        mov     bl, cl
        mov     ah, [waves + bx]        ; green
        add     bx, bp
        mov     bh, 0
        mov     al, [waves + bx]        ; blue
        add     al, ah
        inc     si
        stosd
        test    di, di
        jnz     .same_bank
        call    next_bank
.same_bank:
        loop    pixel
        dec     bp
        jnz     row
        dec     word [frames]
        jnz     frame
        call    first_bank
        jmp     report_screen

first_bank:
        mov     word [bank], -1
next_bank:
        inc     word [bank]
        mov     ax, 4F05h
        xor     bx, bx
        mov     dx, [bank]
        int     10h
        ret

frames: dw      70
bank:   dw      0
waves:  times 256 db 0
%include "report.inc"
