; Starts a child in the two ways that debuggers do, and gets control back each time that it ends.

        org     100h
        mov     bx, 1000h
        dos_ok  4A00h
        mov     [block + 4], cs
        mov     [block + 8], cs
        mov     [block + 12], cs
        name    dx, "child.com"
        mov     bx, block
        dos_ok  4B01h
        expect  word [block + 12h], 100h
        dos     6200h
        expect  bx, [block + 14h]
        mov     ds, bx
        mov     word [0Ah], loaded_ended
        lss     sp, [cs:block + 0Eh]
        pop     ax
        jmp     far [cs:block + 12h]
loaded_ended:
        dos_ok  4D00h
        expect  ax, 7
        expect  sp, 0FFFEh

        mov     dx, made_ended
        dos     2522h
        mov     bx, 10h
        dos_ok  4800h
        mov     dx, ax
        dos     5500h
        mov     bx, 1
        dos_ok  3E00h                   ; only the child's copy
        dos     4C09h
made_ended:
        dos_ok  4D00h
        expect  ax, 9
        dos     6200h
        expect  bx, PSP
        mov     bx, 1
        dos_ok  4400h
        pass
block:  dw      0, 80h, 0, fcb, 0, fcb, 0, 0, 0, 0, 0
fcb:    db      0, "Q          "
