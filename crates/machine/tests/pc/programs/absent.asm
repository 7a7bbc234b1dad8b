; The usual probes find no sound card, joystick or extra memory, and give no notice.

        org     100h
        mov     dx, 226h
        outb    dx, 1
        outb    dx, 0
        expect_port 22Ah, 0FFh                  ; Sound Blaster
        expect_port 22Ch, 7Fh                   ; not busy either
        expect_port 388h, 0FFh                  ; AdLib
        expect_port 331h, 0BFh                  ; MIDI: no data, but not busy
        expect_port 201h, 0FFh                  ; joystick
        bios    2Fh, 4300h
        expect  al, 0                           ; XMS
        bios    2Fh, 1687h
        expect  ax, 1687h                       ; DPMI
        bios    67h, 4000h
        expect  ah, 84h                         ; EMS
        name    dx, "EMMXXXX0"
        dos_error 3D00h, 2
        bios    15h, 8800h
        expect  ax, 0
        mov     dx, 0FFFFh
        bios    10h, 0EF00h
        expect  dl, 0FFh                        ; a Hercules driver
        xor     bx, bx
        bios    10h, 0FA00h
        expect  bx, 0                           ; the EGA register library
        bios    16h, 5500h
        expect  ax, 5500h                       ; tools that work with QuickBASIC
        pass
