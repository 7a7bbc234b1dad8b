; The stick begins fully left and half down with button 2. Then it goes fully right, with button 3.

; Counts the reads for which an axis's bit stays set. Each takes a microsecond, and the loop a little more.
%macro expect_microseconds 2
        mov     dx, 201h
        xor     cx, cx
        out     dx, al
%%next: inc     cx
        in      al, dx
        test    al, %1
        jnz     %%next
        expect_between cx, (%2) * 7 / 10, %2
%endmacro

%macro expect_bios 3
        xor     dx, dx
        bios    15h, 8400h
        require nc
        expect  al, %1
        mov     dx, 1
        bios    15h, 8400h
        require nc
        expect  ax, %2
        expect  bx, %3
        or      cx, dx                          ; There is no second stick.
        require z
%endmacro

        org     100h
        expect_microseconds 1, 25
        expect_microseconds 2, 850
        expect_port 201h, 0DCh
        expect_bios 0D0h, 1, 191

        sleep   60000
        expect_microseconds 2, 575
        expect_microseconds 1, 1125
        expect_port 201h, 0BCh
        expect_bios 0B0h, 255, 128
        pass
