; A slow program that polls port 60h sees each scancode, though they come at once and the BIOS reads them too.

        org     100h
        expect_port 60h, 0
        mov     di, seen
        xor     bl, bl
.poll:  spin    50000
        in      al, 60h
        cmp     al, bl
        je      .poll
        mov     bl, al
        stosb
        cmp     al, 0C8h
        jne     .poll
        expect_bytes seen, 1Eh, 9Eh, 48h, 0C8h
        bios    16h, 0
        expect  ax, 1E61h
        pass
seen:
