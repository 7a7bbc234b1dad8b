; The square root.

%ifndef ROOT_INC
%define ROOT_INC

        section .text

; square_root: tries each bit of the result in turn, from the top, and keeps it
; if the square is not too large.
;   In:       DX:AX = the number, unsigned
;   Out:      AX = its root, rounded down
;   Clobbers: BX, CX, DX
square_root:
        push    si
        push    di
        mov     si, ax
        mov     di, dx
        xor     bx, bx                  ; the root so far
        mov     cx, 8000h               ; the bit on trial
        test    dx, dx
        jnz     .try
        mov     cx, 80h
.try:
        mov     ax, bx
        or      ax, cx
        mul     ax
        cmp     si, ax
        mov     ax, di
        sbb     ax, dx
        jb      .too_large
        or      bx, cx
.too_large:
        shr     cx, 1
        jnz     .try
        mov     ax, bx
        pop     di
        pop     si
        ret

%endif
