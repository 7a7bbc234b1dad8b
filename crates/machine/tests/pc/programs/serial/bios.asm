; INT 14h sets the port up, and waits to send and to receive.

%include "serial/uart.inc"

        org     100h
        xor     dx, dx
        bios    14h, 00A3h                      ; 2400 bits a second, 8 data bits
        expect  ax, 60BBh
        expect_port LINE_CONTROL, 3
        put     LINE_CONTROL, 83h
        expect_port DATA, 48
        put     LINE_CONTROL, 3

        xor     dx, dx
%assign letter 'a'
%rep 4
        bios    14h, 0100h + letter
        test    ah, 80h
        require z
        expect  al, letter
%assign letter letter + 1
%endrep
%assign letter 'A'
%rep 4
        bios    14h, 0200h
        expect  ax, letter
%assign letter letter + 1
%endrep
        sleep   10000
        xor     dx, dx
        bios    14h, 0300h
        expect  ax, 60B0h
        pass
