; The chip talks to itself, at 1200 bits a second. With 7 data bits and parity, a byte takes 8333 microseconds.

%include "serial/uart.inc"

        org     100h
        put     LINE_CONTROL, 80h
        put     DATA, 96
        put     ENABLE, 0
        expect_port DATA, 96
        put     LINE_CONTROL, 1Ah
        put     MODEM_CONTROL, 1Ah              ; RTS and OUT2 come back as CTS and the carrier.
        expect_port MODEM_STATUS, 99h
        expect_port MODEM_STATUS, 90h

        put     DATA, 0C1h
        spin    8250
        expect_port LINE_STATUS, 20h
        spin    100
        expect_port LINE_STATUS, 61h
        expect_port DATA, 41h
        expect_port LINE_STATUS, 60h

        put     DATA, 1, 2                      ; A reader that is a little late loses nothing.
        sleep   50000
        expect_port DATA, 1
        expect_port LINE_STATUS, 61h
        expect_port DATA, 2

        put     DATA, 3, 4                      ; One that stays away does.
        sleep   150000
        expect_port LINE_STATUS, 63h
        expect_port LINE_STATUS, 61h
        expect_port DATA, 4

        put     FIFO_CONTROL, 41h               ; The FIFO interrupts for four bytes, or for fewer that lie there.
        put     ENABLE, 1
        put     DATA, 5, 6, 7, 8
        sleep   28000
        expect_port CAUSE, 0C1h
        sleep   8000
        expect_port CAUSE, 0C4h
        expect_port DATA, 5
        expect_port CAUSE, 0C1h
        sleep   36000
        expect_port CAUSE, 0CCh
        expect_port DATA, 6
        put     FIFO_CONTROL, 3
        expect_port LINE_STATUS, 60h
        pass
