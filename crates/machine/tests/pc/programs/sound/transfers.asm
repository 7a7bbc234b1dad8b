; Transfers keep time, show their progress, and wait while paused or masked. A sample takes 100 microseconds.

%include "sound/cards.inc"

%macro expect_count 2
        outb    0Ch, 0
        inw     03h
        expect_between ax, %1, %2
%endmacro

; Takes the mode.
%macro set_channel 1
        outb    0Ah, 5
        outb    0Bh, %1
        outb    0Ch, 0
        outw    02h, 0
        outw    03h, 999
        outb    83h, 2
%endmacro

        org     100h
        hook    0Fh, count
        outb    21h, 78h
        dsp     40h, 156

        set_channel 49h
        dsp     14h, 999 & 0FFh, 999 >> 8
        sleep   10000                           ; The channel is still masked.
        expect_count 999, 999
        outb    0Ah, 1
        sleep   50000
        dsp     0D0h
        expect_count 480, 505
        sleep   100000
        expect_count 480, 505
        dsp     0D4h
        sleep   46000
        expect  byte [interrupts], 0
        expect_port 08h, 0
        sleep   6000
        expect  byte [interrupts], 1
        expect_count 0FFFFh, 0FFFFh
        expect_port 08h, 2                      ; The end of the count is shown once.
        expect_port 08h, 0

        set_channel 59h                         ; Auto-initialised, with an interrupt for each half.
        outb    0Ah, 1
        dsp     48h, 499 & 0FFh, 499 >> 8, 1Ch
        sleep   225000
        expect  byte [interrupts], 1 + 4
        expect_count 730, 755
        dsp     0DAh
        sleep   200000
        expect  byte [interrupts], 1 + 5

        dsp     80h, 99, 0                      ; Silence needs no DMA.
        sleep   12000
        expect  byte [interrupts], 1 + 5 + 1
        expect_count 499, 499
        pass

count:  push    ax
        push    dx
        inc     byte [cs:interrupts]
        mov     dx, 22Eh
        in      al, dx
        outb    20h, 20h
        pop     dx
        pop     ax
        iret

interrupts: db  0
