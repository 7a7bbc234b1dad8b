; What the VESA BIOS says of the card and its modes.

%include "video.inc"

        org     100h
        mov     di, buffer
        mov     byte [di + 256], 1
        video   4F00h
        expect  ax, 004Fh
        expect  byte [di + 256], 1              ; An older program has room for no more.
        mov     dword [di], "VBE2"
        video   4F00h
        expect  byte [di + 256], 0
        expect  dword [di], "VESA"
        expect  word [di + 4], 0200h
        expect  word [di + 12h], 128
        lfs     si, [di + 6]
        expect  dword [fs:si], "vgar"
        expect  dword [fs:si + 13], "VGA"       ; with the zero that ends the name

; Every mode in the list can be described, and has a second page unless one takes over half the memory.
        lfs     si, [di + 0Eh]
        xor     bp, bp
next:   video   4F01h, 0, [fs:si]
        expect  ax, 004Fh
        expect  word [di], 1Fh
        cmp     word [fs:si], 11Bh
        je      .counted
        expect_between byte [di + 1Dh], 1, 127
.counted:
        inc     bp
        add     si, 2
        cmp     word [fs:si], -1
        jne     next
        expect  bp, 50

        video   4F01h, 0, 111h
        expect_bytes buffer + 2, 7, 0, 64, 0, 64, 0, 0, 0A0h
        expect_bytes buffer + 10h, 0, 5, 80h, 2, 0E0h, 1, 8, 16, 1, 16, 1, 6, 0, 11, 1, 5, 11, 6, 5, 5, 0, 0, 0
        mov     di, buffer
        video   4F01h, 0, 112h
        expect_bytes buffer + 1Fh, 8, 16, 8, 8, 8, 0, 8, 24
        mov     di, buffer
        video   4F01h, 0, 102h
        expect_bytes buffer + 10h, 100, 0, 20h, 3, 58h, 2, 8, 16, 4, 4, 1, 3
        video   4F01h, 0, 1FFh
        expect  ax, 014Fh
        pass
buffer:
