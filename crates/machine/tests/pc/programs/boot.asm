; A boot sector, which reads the rest of its checks from the disk.

        org     7C00h
        expect  dl, 0
        in      al, 92h
        expect  al, 2                           ; address line 20 is on
        call    here
here:   pop     ax
        expect  ax, here
        mov     bx, second
        mov     cx, 2
        bios    13h, 0202h
        require nc
        expect  ax, 2
        jmp     second
        times   510 - ($ - $$) db 0
        dw      0AA55h

second: mov     bx, 9000h
        mov     cx, 0101h
        xor     dx, dx
        bios    13h, 0201h
        expect  word [bx], "OK"
        mov     byte [bx], "N"
        mov     dh, 1
        bios    13h, 0301h
        require nc
        mov     bh, 0A0h
        bios    13h, 0201h
        expect  word [bx], "NK"
        mov     cl, 19
        bios    13h, 0201h
        require c
        expect  ah, 4
        mov     dl, 1
        bios    13h, 0
        require c
        mov     dl, 80h
        mov     si, packet
        bios    13h, 4200h
        require nc
        expect  word [0B000h], "OK"
        mov     dl, 0
        bios    13h, 0800h
        expect  cx, 4F12h
        expect  dx, 0101h
        expect  byte [es:di + 4], 18
        pass
packet: dw      16, 1, 0B000h, 0
        dq      36

        times   36 * 512 - ($ - $$) db 0
        db      "OK"                            ; cylinder 1, head 0, sector 1
