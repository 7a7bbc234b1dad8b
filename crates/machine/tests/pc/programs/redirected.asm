; The console's functions read handle 0, wherever it leads.

        org     100h
        name    dx, "in.txt"
        dos_ok  3D00h
        xchg    ax, bx
        xor     cx, cx
        dos_ok  4600h
        dos     0B00h
        expect  al, 0FFh
        mov     dl, 0FFh
        dos     0600h
        expect  al, 'a'
        dos     0100h
        dos     0C08h
        expect  al, 'c'
        mov     dx, buffer
        dos     0A00h
        expect_bytes buffer, 9, 4, "line", 13
        dos     0A00h
        expect_bytes buffer, 9, 4, "last", 13
        dos     0B00h
        expect  al, 0
        dos     0700h
        expect  al, 1Ah
        pass
buffer: db      9
