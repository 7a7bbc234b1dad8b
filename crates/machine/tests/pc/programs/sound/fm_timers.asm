; The usual probes find the OPL3, though they count port reads as microseconds.

%include "sound/cards.inc"

%macro read_times 2
        mov     dx, %1
        mov     cx, %2
%%next: in      al, dx
        loop    %%next
%endmacro

; Takes the port to read while waiting, and the one for the status.
%macro probe 2
        fm      4, 60h
        fm      4, 80h
        expect_port %2, 0
        fm      2, 0FFh
        fm      4, 21h
        read_times %1, 80
        expect_port %2, 0C0h
%endmacro

        org     100h
        probe   388h, 388h
        probe   389h, 228h
        probe   80h, 220h

        fm      4, 60h                          ; Timer 2, for 100 steps of 320 microseconds.
        fm      3, 256 - 100
        fm      4, 42h
        sleep   27000
        expect_port 388h, 0
        sleep   6000
        expect_port 388h, 0A0h
        fm      4, 80h                          ; It runs on after its flag is cleared.
        expect_port 388h, 0
        sleep   33000
        expect_port 388h, 0A0h
        fm      4, 63h                          ; Masked timers raise no flag.
        sleep   33000
        expect_port 388h, 0
        pass
