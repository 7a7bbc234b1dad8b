; Reads numbers such as -50.749714, 1,5 and 2.5e-3 without floating point.
;
; The digits are collected first, since the exponent that comes last decides
; which of them are whole. The result has 32 bits on each side of the point.

%ifndef DECIMAL_INC
%define DECIMAL_INC

%include "lib/reader.inc"
%include "lib/text.inc"

MAX_WHOLE_DIGITS        equ 9
FRACTION_DIGITS         equ 10          ; later ones are too small for 32 bits
MAX_DIGITS              equ MAX_WHOLE_DIGITS + FRACTION_DIGITS

struc decimal
        .fraction:      resd 1
        .whole:         resd 1
        .negative:      resb 1
        .given:         resb 1          ; for callers to whom it is optional
endstruc

        section .text

; read_decimal: reads a number, or fails.
;   In:       SI = the cursor, DI = the decimal to fill
;   Out:      SI past the number
;   Clobbers: AX, BX, CX, DX, BP
read_decimal:
        call    read_sign
        mov     [di + decimal.negative], al
        mov     byte [di + decimal.given], 1
        call    collect_digits
        call    read_exponent
        test    cx, cx
        jnz     .convert
        xor     bp, bp                  ; zero, whatever its exponent
.convert:
        cmp     bp, MAX_WHOLE_DIGITS
        jg      .too_large
        push    si
        call    convert_whole
        call    convert_fraction
        pop     si
        ret
.too_large:
        mov     si, number_too_large
        jmp     fail_at_line

; fail_malformed: fails because of a number that is none.
;   Never returns.
fail_malformed:
        mov     si, malformed_number
        jmp     fail_at_line

; collect_digits: copies the digits, less leading zeros, to `digits`, or fails.
;   In, out:  SI = the cursor
;   Out:      CX = how many; BP = how many of them stand before the point,
;             which is negative for 0.001
;   Clobbers: AL, BX, DX
collect_digits:
        xor     bx, bx
        xor     bp, bp
        xor     dx, dx                  ; DL: any digit seen; DH: the point seen
.next:
        lodsb
        test_digit al
        jnc     .no_digit
        mov     dl, 1
        test    dh, dh
        jnz     .keep
        inc     bp
.keep:
        test    bx, bx
        jnz     .significant
        test    al, al
        jnz     .significant
        dec     bp                      ; a leading zero
        jmp     .next
.significant:
        cmp     bx, MAX_DIGITS
        jae     .next
        mov     [digits + bx], al
        inc     bx
        jmp     .next

.no_digit:
        cmp     byte [si - 1], '.'
        je      .point
        cmp     byte [si - 1], ','
        jne     .ended
        mov     al, [si]                ; a comma is a point only before a digit
        test_digit al
        jnc     .ended
.point:
        xor     dh, 1
        jnz     .next
        jmp     fail_malformed          ; a second point
.ended:
        dec     si
        test    dl, dl
        jz      fail_malformed
        mov     cx, bx
        ret

; read_exponent: moves the point by the exponent, if there is one, or fails.
;   In, out:  SI = the cursor, BP = the digits before the point
;   Clobbers: AX, BX, DX
read_exponent:
        cmp     byte [si], 'e'
        jne     .done
        inc     si
        push    cx
        call    read_integer
        pop     cx
        jc      fail_malformed
        add     bp, ax
        jo      fail_malformed
.done:
        ret

; convert_whole: sums the digits before the point.
;   In:       CX, BP as collect_digits gives them; DI = the decimal
;   Clobbers: AX, BX, DX, SI
convert_whole:
        xor     ax, ax
        xor     dx, dx
        xor     si, si
        jmp     .test
.next:
        call    digit_at
        call    append_digit
        inc     si
.test:
        cmp     si, bp
        jl      .next
        mov     [di + decimal.whole], ax
        mov     [di + decimal.whole + 2], dx
        ret

; convert_fraction: sums the digits after the point, from the last to the first:
; 0.25 is (2 + (5 + 0) / 10) / 10.
;   In:       CX, BP as collect_digits gives them; DI = the decimal
;   Clobbers: AX, BX, DX, SI
convert_fraction:
        mov     word [di + decimal.fraction], 0
        mov     word [di + decimal.fraction + 2], 0
        cmp     bp, -FRACTION_DIGITS
        jle     .done
        mov     si, cx
.next:
        dec     si
        cmp     si, bp
        jl      .done
        call    digit_at
        mov     dl, bl
        mov     dh, 0
        mov     bx, 10
        mov     ax, [di + decimal.fraction + 2]
        div     bx
        mov     [di + decimal.fraction + 2], ax
        mov     ax, [di + decimal.fraction]
        div     bx
        mov     [di + decimal.fraction], ax
        jmp     .next
.done:
        ret

; digit_at: a collected digit, or zero on either side of them.
;   In:       SI = its position, CX = how many were collected
;   Out:      BL = the digit
digit_at:
        mov     bl, 0
        cmp     si, cx                  ; unsigned, so negative counts as large
        jae     .done
        mov     bl, [digits + si]
.done:
        ret

        section .data

malformed_number: db "malformed number", 0
number_too_large: db "number too large: the limit is 999,999,999", 0

        section .bss

digits:         resb MAX_DIGITS

%endif
