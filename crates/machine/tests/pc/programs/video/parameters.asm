; The save pointer at 40:A8 leads to a table with the size and the registers of each mode.
        org     100h

; Takes a mode, its row of the table and its columns.
%macro check 3
        bios    10h, %1
        expect  byte [es:si + %2 * 64], %3
        mov     al, [es:si + %2 * 64 + 9]
        mov     bl, al
        expect_port 3CCh, bl
        mov     dx, 3CEh
        outb    dx, 5                   ; the graphics mode register
        mov     bl, [es:si + %2 * 64 + 37h + 5]
        expect_port 3CFh, bl
%endmacro

        set_segment es, 40h
        les     si, [es:0A8h]
        expect  dword [es:si + 4], 0    ; no dynamic save area
        les     si, [es:si]
        expect  byte [es:si], 40        ; the first row, which is that of mode 0 with 200 lines
        check   04h, 04h, 40
        check   05h, 05h, 40
        check   03h, 18h, 80
        check   0Dh, 0Dh, 40
        check   12h, 1Bh, 80
        check   13h, 1Ch, 40
        pass
