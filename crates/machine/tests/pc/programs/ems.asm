; Finding expanded memory, allocating it, mapping it and saving the map.

%include "ems.inc"

        org     100h
        dos     3567h
        expect  dword [es:0Ah], "EMMX"
        expect  dword [es:0Eh], "XXX0"
        name    dx, "EMMXXXX0"
        dos_ok  3D00h
        mov     bx, ax
        dos_ok  4400h
        test    dl, 80h
        require nz
        dos_ok  4407h
        expect  al, 0FFh
        dos_ok  3E00h

        ems     4000h
        ems     4600h
        expect  al, 40h
        ems     0DE00h, 84h
        ems     4100h
        expect  bx, 0E000h
        mov     fs, bx
        xor     bx, bx
        ems     4300h, 89h
        mov     bx, 1025
        ems     4300h, 87h
        mov     bx, 1000
        ems     4300h
        ems     4300h, 88h
        push    dx
        ems     4200h
        expect  bx, 24
        expect  dx, 1024
        pop     dx

; A page keeps what it holds, in whichever slot it appears.
        map     0, 5
        mov     word [fs:3FFEh], 5555h
        map     0, 999
        expect  word [fs:3FFEh], 0
        mov     word [fs:3FFEh], 999
        map     3, 5
        expect  word [fs:0FFFEh], 5555h
        mov     bx, 1000
        ems     4400h, 8Ah
        xor     bx, bx
        ems     4404h, 8Bh

; Nothing is lost that is written through two slots to one page.
        map     1, 5
        mov     byte [fs:4000h], 1
        mov     byte [fs:0C001h], 2
        map     1, 0FFFFh
        expect  word [fs:0C000h], 0201h

; Code in a page is replaced with the page.
        map     2, 1
        mov     dword [fs:8000h], 0CB0001B9h    ; mov cx, 1; retf
        map     2, 2
        mov     dword [fs:8000h], 0CB0002B9h
        call    0E800h:0
        expect  cx, 2
        map     2, 1
        call    0E800h:0
        expect  cx, 1

; The three ways to save a map.
        ems     4800h, 8Eh
        ems     4700h
        ems     4700h, 8Dh
        ems     4500h, 86h
        map     0, 6
        ems     4800h
        expect  word [fs:3FFEh], 999
        push    cs
        pop     es
        mov     di, buffer
        ems     4E00h
        map     0, 6
        mov     si, buffer
        ems     4E01h
        expect  word [fs:3FFEh], 999
        mov     si, first_slot
        ems     4F00h
        mov     si, two_pages
        mov     cx, 2
        ems     5001h
        expect  word [fs:3FFEh], 5555h
        mov     si, buffer
        ems     4F01h
        expect  word [fs:3FFEh], 999
        expect  word [fs:7FFEh], 999

; Names, lists and sizes.
        mov     si, sprites
        ems     5301h
        mov     bp, dx
        xor     dx, dx
        ems     5301h, 0A1h
        ems     5401h
        expect  dx, bp
        mov     bx, 6
        ems     5100h
        ems     4D00h
        expect  bx, 2
        expect_bytes buffer, 0, 0, 0, 0, 1, 0, 6, 0
        mov     di, buffer
        ems     5800h
        expect  cx, 4
        expect  dword [buffer + 12], 0003EC00h
        ems     4500h
        ems     4C00h, 83h
        ems     4200h
        expect  bx, 1024
        pass

first_slot:     dw 1, 0E000h
two_pages:      dw 5, 0E000h, 999, 0E400h
sprites:        db "SPRITES", 0
buffer:
