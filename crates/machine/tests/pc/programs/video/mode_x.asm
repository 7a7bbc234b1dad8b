; Mode X at 320x240: a colour for each plane, and a copy through the latches to the last row.

        org     100h
%include "video.inc"

        video   13h
        unchain
        send    MISC_OUTPUT, 0E3h
        set     CRTC, 11h, 2Ch                  ; retrace end, and unlock
        set     CRTC, 06h, 0Dh                  ; vertical total
        set     CRTC, 07h, 3Eh                  ; overflow
        set     CRTC, 10h, 0EAh                 ; retrace start
        set     CRTC, 12h, 0DFh                 ; display end
        set     CRTC, 15h, 0E7h                 ; blank start
        set     CRTC, 16h, 06h                  ; blank end

        set_segment es, 0A000h
%assign plane 0
%rep 4
        set     SEQUENCER, 2, 1 << plane
        fill    0, 80 * 100, plane + 1
%assign plane plane + 1
%endrep

        set     SEQUENCER, 2, 1111b
        set     GRAPHICS, 5, 41h
        mov     al, [es:0]
        fill    239 * 80, 80, 0
        hold
