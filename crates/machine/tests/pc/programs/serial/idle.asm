; With no cable nothing comes, what is sent is lost, and the BIOS gives up after a second.

%include "serial/uart.inc"

        org     100h
        int     11h
        and     ah, 0Eh
        expect  ah, 2
        set_segment es, 0
        expect  word [es:400h], DATA

        expect_port LINE_STATUS, 60h
        expect_port MODEM_STATUS, 0
        expect_port CAUSE, 1
        put     SCRATCH, 5Ah
        expect_port SCRATCH, 5Ah
        put     DATA, 'a', 'b'
        expect_port LINE_STATUS, 0
        sleep   5000
        expect_port LINE_STATUS, 60h

        set_segment es, 0
        mov     si, [es:TICKS]
        xor     dx, dx
        bios    14h, 0200h
        expect  ah, 0E0h
        sub     si, [es:TICKS]
        expect_between si, -19, -18
        inc     dx                              ; There is no COM2.
        bios    14h, 0100h
        expect  ah, 80h
        pass
