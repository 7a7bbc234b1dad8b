; Extended errors, letter case, and the disk's size.

        org     100h
        name    dx, "missing"
        dos_error 3D00h, 2
        dos     5900h
        expect  bx, 0803h
        expect  ch, 2
        name    dx, {"gr", 81h, "n"}
        dos_ok  6522h
        expect_bytes dx, "GR", 9Ah, "N"
        mov     di, buffer
        mov     cx, 41
        dos_ok  6501h
        expect_bytes buffer, 1, 38, 0, 1, 0, 437 & 0FFh, 437 >> 8, 0, 0, "$"
        mov     di, buffer
        mov     cx, 5
        dos_ok  6502h
        lds     si, [di + 1]
        expect_bytes si, 80h, 0, 80h, 9Ah
        dos     1B00h
        expect  byte [bx], 0F8h
        set_segment ds, PSP - 1
        expect_bytes 8, "PROGRAM", 0
        pass
buffer:
