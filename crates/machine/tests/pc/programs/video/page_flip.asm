; Draws a blue block in MODE. Just after a retrace has begun, it turns it red and moves the start address away.

        org     100h
%include "video.inc"

        video   MODE
        video   09DBh, 0001h, 1
        video   0100h, 0, 2000h
        await   RETRACE
        await   RETRACE
        set     CRTC, 0Ch, 10h
        send    DAC_WRITE_INDEX, 1
        send    DAC_DATA, 63, 0, 0
        hold
