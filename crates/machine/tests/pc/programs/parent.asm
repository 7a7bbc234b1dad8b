; Runs CHILD.COM, and loads it as an overlay.

        org     100h
        mov     [block + 4], cs
        name    dx, "child.com"
        mov     bx, block
        dos_error 4B00h, 8
        mov     bx, 1000h
        dos_ok  4A00h
        mov     bx, block
        dos_ok  4B00h
        dos_ok  4D00h
        expect  ax, 7
        dos     6200h
        expect  bx, PSP
        mov     bx, 9FFFh - PSP - 1001h
        dos_ok  4800h                           ; all that the child had is free again
        mov     [block], ax
        mov     bx, block
        dos_ok  4B03h
        mov     ds, [block]
        expect  byte [0], 0BAh
        pass
block:  dw      0, tail, 0
tail:   db      6, " hello", 13
