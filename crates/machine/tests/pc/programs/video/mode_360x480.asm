; The largest of the tweaked 256-colour modes, with its last pixel lit.

        org     100h
%include "video.inc"

        video   13h
        unchain
        send    MISC_OUTPUT, 0E7h
        mov     dx, CRTC
        mov     si, registers
        mov     cx, (registers.end - registers) / 2
.next:  lodsw
        out     dx, ax
        loop    .next
        set_segment es, 0A000h
        set     SEQUENCER, 2, 1000b
        mov     byte [es:90 * 480 - 1], 14
        hold

registers:
        db      11h, 2Ch                        ; retrace end, and unlock
        db      00h, 6Bh, 01h, 59h              ; horizontal total and display end
        db      02h, 5Ah, 03h, 8Eh              ; horizontal blank
        db      04h, 5Eh, 05h, 8Ah              ; horizontal retrace
        db      06h, 0Dh, 07h, 3Eh              ; vertical total and overflow
        db      09h, 40h                        ; one line for each row
        db      10h, 0EAh, 12h, 0DFh            ; retrace start and display end
        db      13h, 45                         ; row length
        db      15h, 0E7h, 16h, 06h             ; vertical blank
.end:
