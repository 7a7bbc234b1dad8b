; 32-bit arithmetic on a 16-bit processor. DX:AX is a number whose upper half is
; in DX. In memory the lower half comes first.

%ifndef LONG_INC
%define LONG_INC

; negate_long HIGH, LOW: changes the sign of a pair of registers.
%macro negate_long 2
        neg     %1
        neg     %2
        sbb     %1, 0
%endmacro

        section .text

; multiply_long: multiplies two unsigned numbers as one does on paper, with
; 16-bit halves for digits.
;   In:       DX:AX and CX:BX = the factors
;   Out:      DX:AX = the product's upper 32 bits, CX:BX = its lower 32 bits
multiply_long:
        push    si
        push    di
        push    bp
        mov     si, ax
        mov     di, dx

        mul     bx                      ; low * low
        push    ax                      ; the lowest word is complete
        mov     bp, dx

        mov     ax, di
        mul     bx                      ; high * low
        add     bp, ax
        adc     dx, 0
        mov     bx, dx

        mov     ax, si
        mul     cx                      ; low * high
        add     bp, ax                  ; the second word is complete
        mov     si, 0                   ; MOV keeps the carry
        adc     bx, dx
        adc     si, 0

        mov     ax, di
        mul     cx                      ; high * high
        add     ax, bx
        adc     dx, si

        mov     cx, bp
        pop     bx
        pop     bp
        pop     di
        pop     si
        ret

%endif
