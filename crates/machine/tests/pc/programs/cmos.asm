; The CMOS clock, by its ports and by INT 1Ah.

        org     100h
%macro expect_register 2
        outb    70h, %1
        expect_port 71h, %2
%endmacro
        expect_register 04h, 12h
        expect_register 09h, 98h
        expect_register 32h, 19h
        expect_register 06h, 5                  ; a Thursday
        outb    70h, 40h
        outb    71h, 5Ah
        expect_register 40h, 5Ah

        outb    70h, 0Ah
.update:
        in      al, 71h
        test    al, 80h
        jz      .update
        expect_register 00h, 0
        spin    2100
        expect_register 00h, 1

        mov     cx, 2359h
        mov     dx, 5800h
        bios    1Ah, 0300h
        mov     cx, 2024h
        mov     dx, 0229h
        bios    1Ah, 0500h
        bios    1Ah, 0200h
        require nc
        expect  cx, 2359h
        expect  dh, 58h
        sleep   2000000
        bios    1Ah, 0400h
        expect  cx, 2024h
        expect  dx, 0301h

; The periodic interrupt, at 64 Hz, through the slave.
        hook    70h, periodic
        outb    70h, 0Ah
        outb    71h, 2Ah
        outb    70h, 0Bh
        outb    71h, 46h
        outb    0A1h, 0FEh
        expect_register 04h, 0
        spin    62500
        expect  byte [count], 4
        pass

periodic:
        inc     byte [cs:count]
        chain
count:  db      0
