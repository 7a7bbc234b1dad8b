; Reading whole numbers from a string. SI is the cursor: each routine moves it
; past what it has read.

%ifndef TEXT_INC
%define TEXT_INC

%include "lib/long.inc"

; test_digit REGISTER: turns a character into its digit and sets the carry flag,
; or clears the flag if it is no digit. What lies below '0' wraps around to a
; large value, so one comparison checks both ends.
%macro test_digit 1
        sub     %1, '0'
        cmp     %1, 10
%endmacro

        section .text

; skip_blanks: moves past spaces and tabs.
;   In, out:  SI = the cursor
skip_blanks:
        dec     si
.next:
        inc     si
        cmp     byte [si], ' '
        je      .next
        cmp     byte [si], `\t`
        je      .next
        ret

; read_sign: moves past a plus or a minus, if there is one.
;   In, out:  SI = the cursor
;   Out:      AL = 1 after a minus, else 0
read_sign:
        mov     al, 0
        cmp     byte [si], '+'
        je      .take
        cmp     byte [si], '-'
        jne     .done
        mov     al, 1
.take:
        inc     si
.done:
        ret

; append_digit: multiplies a number by ten and adds a digit.
;   In:       DX:AX = the number, BL = the digit
;   Out:      DX:AX = the result; carry set if it does not fit
;   Clobbers: BX
append_digit:
        push    cx
        push    di
        mov     cx, 10
        mov     di, dx
        mul     cx
        mov     bh, 0
        add     bx, ax                  ; the new lower half
        adc     dx, 0
        mov     ax, di
        mov     di, dx                  ; what it carries into the upper half
        mul     cx
        jc      .done
        add     ax, di
.done:
        mov     dx, ax
        mov     ax, bx
        pop     di
        pop     cx
        ret

; read_unsigned: reads a run of digits.
;   In, out:  SI = the cursor
;   Out:      DX:AX = the number; carry set if there is none or it does not fit
;   Clobbers: BX
read_unsigned:
        xor     ax, ax
        xor     dx, dx
        mov     bl, [si]
        test_digit bl
        jnc     .bad
.next:
        call    append_digit
        jc      .bad
        inc     si
        mov     bl, [si]
        test_digit bl
        jc      .next
        ret
.bad:
        stc
        ret

; read_integer: reads a number with an optional sign.
;   In, out:  SI = the cursor
;   Out:      AX = the number; carry set if there is none or it is past +-32,767
;   Clobbers: BX, CL, DX
read_integer:
        call    read_sign
        mov     cl, al
        call    read_unsigned
        jc      .bad
        test    dx, dx
        jnz     .bad
        test    ax, ax
        js      .bad
        test    cl, cl
        jz      .good
        neg     ax
.good:
        clc
        ret
.bad:
        stc
        ret

%endif
