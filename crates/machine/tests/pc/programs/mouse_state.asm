; The driver's state outlives a reset, in a buffer of the size that it asks for.

        org     100h
        mov     cx, 100
        mov     dx, 200
        bios    33h, 7
        bios    33h, 15h
        mov     si, bx
        mov     word [buffer + si], "OK"
        mov     dx, buffer
        bios    33h, 16h
        expect  word [buffer + si], "OK"
        bios    33h, 0
        bios    33h, 3
        expect  cx, 320
        mov     dx, buffer
        bios    33h, 17h
        bios    33h, 3
        expect  cx, 200
        xor     cx, cx
        bios    33h, 4
        bios    33h, 3
        expect  cx, 96                          ; the cell that holds 100
        pass
buffer:
