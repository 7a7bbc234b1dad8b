; A window on a wide mode 0Dh screen, panned by 11 pixels, over a fixed panel from row 150 down.

        org     100h
%include "video.inc"

        video   0Dh
        set     CRTC, 13h, 40                   ; 640 pixels to a row
        set     CRTC, 0Ch, 20h
        set     CRTC, 0Dh, 1
        set_attribute 13h, 3
        set_attribute 10h, 21h                  ; no panning below the split
        set     CRTC, 18h, 299 & 0FFh           ; bit 8 is set already
        set     CRTC, 09h, 80h                  ; bit 9

        set_segment es, 0A000h
        fill    0, 1, 0FFh                      ; the panel's corner
        fill    2000h + 2, 1, 0FFh              ; pixels 16 to 23 of the window's first row
        fill    2000h + 149 * 80 + 41, 1, 0FFh
        hold
