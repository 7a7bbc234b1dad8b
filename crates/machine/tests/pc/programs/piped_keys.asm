; Piped input as keys: "a", an accented letter, CR LF, LF, and a line.

        org     100h
        bios    16h, 0100h
        require nz
        bios    16h, 0
        expect  ax, 1E61h
        dos     0B00h
        dos     0C08h
        expect  al, 82h
        bios    16h, 0
        expect  ax, 1C0Dh
        dos     0700h
        expect  al, 13
        mov     dx, buffer
        dos     0A00h
        expect_bytes buffer + 1, 4, "line", 13
        bios    16h, 0100h
        require z
        pass
buffer: db      80
