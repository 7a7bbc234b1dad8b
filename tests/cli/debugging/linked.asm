; An .EXE with Borland's debug information, in the layout of the VERSION that is defined: 2 or 4.
; It stands for a Pascal program whose body calls Plot, in a unit, and then a library that has no lines.

%macro index 1-*
%rep %0
%if VERSION == 4
        dd      %1
%else
        dw      %1
%endif
%rotate 1
%endrep
%endmacro

%macro symbol 5                         ; name, type, offset, segment, class
        index   %1, %2
        dw      %3, %4
        db      %5
        times   VERSION / 4 db 0
%endmacro

%macro module 1                         ; name
        index   %1
        dw      0
        index   0
        times   10 db 0
%endmacro

%macro type 3                           ; kind, size, the type of its items
        db      %1
        index   0
        dw      %2
        db      0
        index   %3
%endmacro

%macro correlation 4                    ; segment, file, first line, count
        dw      %1, %2
        index   %3
        dw      %4
%endmacro

        db      "MZ"
        dw      image_end - $$, 1, 0, 2, 40h, 40h, 10h, 100h, 0, 0, 0, 1Ch, 0, 0, 0
body:   mov     ax, 13h
        int     10h
.call:  push    cs
        call    plot
        jmp     library
        align   16, db 0
plot:   push    0A000h
        pop     es
.store: mov     byte [es:0], 15
        retf
        align   16, db 0
library:
        mov     ax, 4C00h
        int     21h
        align   16, db 0
        dw      1, 2, 3
image_end:

%ifndef STRIPPED
        db      0FBh, 52h, 3, VERSION
        dd      names_end - names
        index   9, 3, 0, 4, 0, 3, 0, 1, 4, 2, 3, 2
        times   14 db 0
        dw      2, 0                    ; The header has an extension of one word.
        symbol  6, 1, 0, 1, 0           ; Plot
        symbol  7, 2, 6, 0, 2           ; its argument
        symbol  8, 3, 0, 3, 0           ; table
        symbol  9, 2, 7, 0, 5           ; a constant
        module  1
        module  2
        module  3
        index   4
        dd      0
        index   5
        dd      0
        dw      3, 0, 4, body.call - body, 2, 0, 3, plot.store - plot
        index   2                       ; Plot's scope
        dw      1, 0
        index   1
        dw      0, 11
        dw      1, 0, 0, 16, 0, 0, 1, 1 ; the code segments
        dw      2, 1, 0, 16, 1, 1, 2, 1
        dw      3, 2, 0, 16, 0, 0, 0, 0
        correlation 1, 1, 1, 2
        correlation 2, 2, 3, 2
        type    23h, 0, 0
        type    09h, 2, 0
        type    1Ch, 6, 2
names:  db      "Main", 0, "Gfx", 0, "System", 0, "MAIN.PAS", 0, "C:\TP\UNITS\GRAPHI~1.PAS", 0
        db      "Plot", 0, "colour", 0, "table", 0, "Seven", 0
names_end:
%endif
