; The attributes and date of a file that is written through an FCB. The argument is A.TXT, and the day 3 February 2001.

        org     100h
        FCB     equ 5Ch
        DATE    equ FCB + 14h
        mov     byte [FCB - 7], 0FFh    ; an extended FCB,
        mov     byte [FCB - 1], 2       ; for a hidden file
        mov     dx, FCB - 7
        dos     1600h
        mov     word [DATE], 0
        dos     1500h
        expect  word [DATE], 21 << 9 | 2 << 5 | 3
        mov     word [DATE], 1234h
        dos     1000h
        dos     24FFh
        expect  al, 0

        name    dx, "a.txt"
        mov     cx, 2
        dos_ok  4E00h
        expect  byte [80h + 15h], 22h
        expect  word [80h + 18h], 1234h
        pass
