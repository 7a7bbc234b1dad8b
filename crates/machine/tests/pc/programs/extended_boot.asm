; With no DOS there are no memory drivers, and the BIOS reaches extended memory.

        org     7C00h
        set_segment ds, 0
        mov     es, ax
        bios    2Fh, 4300h
        expect  al, 0
        bios    67h, 4000h
        expect  ah, 84h
        bios    15h, 8800h
        expect  ax, 15360
        outb    70h, 31h
        expect_port 71h, 15360 >> 8

        mov     si, table
        mov     cx, 2
        bios    15h, 8700h
        require nc
        mov     dword [table + 12h], 93200000h
        mov     dword [table + 1Ah], 93000600h
        bios    15h, 8700h
        expect  dword [600h], "abcd"
        pass

text:   db      "abcd"
table:  times 16 db 0
        dw      0FFFFh, text, 9300h, 0
        dw      0FFFFh, 0, 9320h, 0
        times 16 db 0

        times 510 - ($ - $$) db 0
        dw      0AA55h
