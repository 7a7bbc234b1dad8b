; The character functions of DOS. The keys are a, b, F1, x, y, a pause, z, Ctrl-C and q.

        org     100h
        mov     dx, text
        dos     0900h
        expect  al, "$"
        mov     dl, "x"
        dos     0200h
        bios    29h, "!"
        dos     0B00h
        expect  al, 0
        mov     dl, 0FFh
        dos     0600h
        require z
        dos     0100h
        expect  al, "a"
.poll:  dos     0600h
        jz      .poll
        expect  al, "b"
        dos     0700h
        expect  al, 0
        dos     0B00h
        expect  al, 0FFh
        dos     0800h
        expect  al, 3Bh
        sleep   220000
        dos     0C08h
        expect  al, "z"
        hook    23h, break
        dos     0800h
        expect  al, "q"
        expect  cx, 1
        pass

break:  inc     cx
        iret
text:   db      "hi", 9, "$"
