; The date and time of DOS.

        org     100h
        dos     2C00h
        expect  cx, 0C00h
        expect  dx, 0
        dos     2A00h
        expect  cx, 1998
        expect  dx, 0101h
        expect  al, 4
        mov     dx, 021Dh
        dos     2B00h
        expect  al, 0FFh
        mov     cx, 2000
        dos     2B00h
        expect  al, 0
        dos     2A00h
        expect  dx, 021Dh
        expect  al, 2
        mov     cx, 1800h
        dos     2D00h
        expect  al, 0FFh
        mov     cx, 091Eh
        mov     dx, 0F00h
        dos     2D00h
        expect  al, 0
        sleep   1100000
        dos     2C00h
        expect  cx, 091Eh
        expect  dh, 16
        bios    1Ah, 0200h
        expect  cx, 0930h
        pass
