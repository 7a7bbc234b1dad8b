; Memory blocks.

        org     100h
%macro allocate 1
        mov     bx, %1
        dos_ok  4800h
%endmacro
; The program owns all from its PSP up, and what lies below is free.
        mov     bx, 0FFFFh
        dos_error 4800h, 8
        expect_between bx, 0F00h, 0F60h
        mov     bx, 0FFFFh
        dos_error 4A00h, 8
        expect  bx, 8FFFh
        mov     bx, 1000h
        dos_ok  4A00h
        allocate 1000h
        expect  ax, 2001h
        allocate 1000h
        expect  ax, 3002h
        set_segment ds, 3001h
        expect_bytes 0, "M", 0, 10h, 0, 10h
        set_segment es, 2001h
        mov     bx, 1001h
        dos_error 4A00h, 8
        dos_ok  4900h
        set_segment es, 3002h
        dos_ok  4900h
        allocate 3000h
        expect  ax, 2001h                       ; free neighbours join
        set_segment es, 2005h
        dos_error 4900h, 9

        mov     bx, 1
        dos_ok  5801h
        allocate 10h
        expect_between ax, 0A0h, 100h           ; best fit
        mov     bx, 2
        dos_ok  5801h
        allocate 10h
        expect  ax, 9FEFh                       ; last fit

        dos     5200h
        mov     ds, [es:bx - 2]
        expect  byte [0], "M"
        mov     byte [0], 0
        dos_error 4800h, 7
        pass
