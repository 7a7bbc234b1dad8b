; Runs a list of instructions many times on changing operands, so that the interpreter's fast path meets them too.
; Every result and flag goes into a checksum, and each round plots a pixel from it.

%include "results.inc"

ROUNDS  equ     300

%macro begin_rounds 0
        service 10h, 13h
round:  mov     ax, [sum]
        mov     bx, [count]
        mov     cx, 25173
        mul     cx
        mov     si, ax
        lea     di, [bx + si + 13849]
%endmacro

%macro end_rounds 0
        call    mix
        mov     ax, 0A000h
        mov     es, ax
        mov     di, [sum]
        mov     al, [count]
        stosb
        push    ds
        pop     es
        inc     word [count]
        cmp     word [count], ROUNDS
        je      done
        jmp     round

; Adds the flags and the general registers to the checksum. Changes the flags.
mix:    pushf
        rol     word [sum], 1
        add     [sum], ax
        xor     [sum], bx
        add     [sum], cx
        xor     [sum], dx
        add     [sum], si
        xor     [sum], di
        pop     bp
        add     [sum], bp
        ret

sum:    dw      1
count:  dw      0
cell:   times   16 db 0
copy:   times   16 db 0

done:   mov     ax, [sum]
        keep    ax
%endmacro

%define CONDITIONS o, no, b, ae, e, ne, be, a, s, ns, p, np, l, ge, le, g

; count_unless CONDITION... adds one to SI for each that does not hold, and keeps the flags.
%macro count_unless 1-*
%rep %0
        j%+1    short $ + 5
        lea     si, [byte si + 1]
%rotate 1
%endrep
%endmacro
