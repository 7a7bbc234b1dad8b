; Three ways to find a pixel's offset, y * 320 + x. Time them with:
;
;   vgarun --headless --machine xt --profile put_pixel.asm
;
; Each takes BX = x, DX = y, CH = colour and ES = A000h, and may clobber AX, CL, DX and DI.

        cpu     8086
        org     100h

main:   mov     ax, 13h
        int     10h
        mov     ax, 0A000h
        mov     es, ax
        mov     bx, 160
        mov     ch, 15
        mov     si, 199
.row:   mov     dx, si
        call    by_mul
        mov     dx, si
        call    by_shifts
        mov     dx, si
        call    by_bytes
        dec     si
        jns     .row
        mov     ax, 3
        int     10h
        ret

by_mul: mov     ax, 320
        mul     dx
        mov     di, ax
        mov     [es:bx + di], ch
.done:  ret

; 320 is 64 + 256. This is the tutorials' way.
by_shifts:
        mov     cl, 6
        shl     dx, cl                  ; y * 64
        mov     di, dx
        shl     dx, 1
        shl     dx, 1                   ; y * 256
        add     di, dx
        mov     [es:bx + di], ch
.done:  ret

; y fits in a byte, so moving it to the high byte multiplies it by 256.
by_bytes:
        xchg    dh, dl                  ; y * 256
        mov     di, dx
        shr     dx, 1
        shr     dx, 1                   ; y * 64
        add     di, dx
        mov     [es:bx + di], ch
.done:  ret
