; The table of handles that the PSP points at can be read, changed and enlarged.

        org     100h
        name    dx, "out.txt"
        xor     cx, cx
        dos_ok  3C00h
        mov     al, [18h + 5]
        xchg    al, [18h + 1]           ; as a shell redirects output
        push    ax
        mov     dl, 'f'
        dos     0200h
        pop     ax
        mov     [18h + 1], al
        mov     dl, 's'
        dos     0200h

; The table that a program makes for itself, to have more files open.
        mov     si, 18h
        mov     di, table
        mov     cx, 20
        rep movsb
        mov     word [32h], 30
        mov     word [34h], table
        mov     bx, 5
        mov     cx, 29
        dos_ok  4600h
        expect  byte [table + 29], 3

; The one that DOS makes.
        mov     bx, 1000h
        dos_ok  4A00h
        mov     bx, 100
        dos_ok  6700h
        expect  word [32h], 100
        les     di, [34h]
        expect  di, 0
        expect  word [es:di + 29], 0FF03h
        pass

table:  times 30 db 0FFh
