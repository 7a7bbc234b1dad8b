; Asks for two numbers and prints their sum, with emu8086's library.

include "emu8086.inc"

        org     100h

        PRINT   "First number: "
        call    SCAN_NUM                ; into CX
        mov     first, cx
        PRINTN

        PRINT   "Second number: "
        call    SCAN_NUM
        PRINTN

        PRINT   "Their sum is "
        mov     ax, first
        add     ax, cx
        call    PRINT_NUM               ; from AX
        PRINTN

        mov     ah, 00h                 ; BIOS: wait for a key
        int     16h
        ret

first   dw      ?

DEFINE_SCAN_NUM
DEFINE_PRINT_NUM
DEFINE_PRINT_NUM_UNS
END
