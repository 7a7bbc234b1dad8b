; Memory blocks.

        org     100h
%macro allocate 1
        mov     bx, %1
        dos_ok  4800h
%endmacro
; The program owns all memory.
        mov     bx, 0FFFFh
        dos_error 4800h, 8
        expect  bx, 0
        mov     bx, 0FFFFh
        dos_error 4A00h, 8
        expect  bx, 9FFFh - PSP
        mov     bx, 1000h
        dos_ok  4A00h
        allocate 1000h
        expect  ax, PSP + 1001h
        allocate 1000h
        expect  ax, PSP + 2002h
        set_segment ds, PSP + 2001h
        expect_bytes 0, "M", PSP & 0FFh, PSP >> 8, 0, 10h
        set_segment es, PSP + 1001h
        mov     bx, 1001h
        dos_error 4A00h, 8
        dos_ok  4900h
        set_segment es, PSP + 2002h
        dos_ok  4900h
        allocate 3000h
        expect  ax, PSP + 1001h                 ; free neighbours join
        set_segment es, PSP + 1005h
        dos_error 4900h, 9

        allocate 1
        allocate 20h
        mov     es, ax
        allocate 1
        dos_ok  4900h                           ; a small hole,
        set_segment es, PSP + 1001h
        dos_ok  4900h                           ; and a large one below it
        mov     bx, 1
        dos_ok  5801h
        allocate 10h
        expect  ax, PSP + 4004h                 ; best fit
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
