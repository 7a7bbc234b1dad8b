; Asks three times for each of several things that the machine lacks.

        org     100h
        mov     cx, 3
again:  mov     dx, 3F8h
        in      al, dx
        out     0E0h, al                        ; the ROM's trap, which a program cannot use
        int     60h
        dos     5300h
        bios    10h, 2Eh
        db      60h, 0                          ; PUSHA on a 286, a jump on the 8086
        loop    again
        pass
