; The waits of INT 15h.

        org     100h
        cpu     8086
        set_segment es, 0
        mov     si, [es:TICKS]
        sleep   1000000
        require nc
        sub     si, [es:TICKS]
        expect  si, -18
        sleep   0
        require nc

        push    cs
        pop     es
        mov     bx, flag
        xor     cx, cx
        mov     dx, 20000
        bios    15h, 8300h
        require nc
        sleep   10
        require c                               ; only one wait at a time
        spin    17000
        expect  byte [flag], 0
        spin    4000
        expect  byte [flag], 80h
        pass
flag:   db      0
