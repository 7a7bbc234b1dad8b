; INT 16h, given the keys of bios_keys.keys.

        org     100h
        cpu     8086
%macro expect_keys 2-*
%assign function %1
%rep %0 - 1
%rotate 1
        bios    16h, function
        expect  ax, %1
%endrep
%endmacro
        bios    16h, 0100h
        require z
.poll:  bios    16h, 0100h
        jz      .poll
        expect  ax, 1E61h
        expect_keys 0, 1E61h, 2C5Ah, 0A39h, 297Eh, 1C0Dh, 011Bh, 0F09h, 0E08h, 3920h
        expect_keys 0, 2E03h, 2D00h, 7800h, 3B00h, 5D00h, 7300h, 4800h, 1C0Dh
        expect_keys 0, 4800h, 4838h, 1E41h, 1E61h, 0231h ; these never see F11
        expect_keys 1000h, 48E0h, 8500h, 0E02Fh, 0A300h, 3920h
        bios    16h, 0200h
        expect  al, 6Dh
        bios    16h, 1200h
        expect  ax, 096Dh

; The buffer holds 15 keys.
        mov     cx, 15
.fill:  bios    16h, 0500h
        expect  al, 0
        loop    .fill
        bios    16h, 0500h
        expect  al, 1
        expect_keys 0, 15, 14
        pass
