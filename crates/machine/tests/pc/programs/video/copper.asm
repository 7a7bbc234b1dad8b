; Changes colour 0 after 100 scanlines of every frame.

        org     100h
%include "video.inc"

        video   13h
        cli
.frame: await   RETRACE
        send    DAC_WRITE_INDEX, 0
        send    DAC_DATA, 63, 0, 0
        mov     cx, 100
.line:  await   OUTSIDE_PICTURE
        loop    .line
        send    DAC_WRITE_INDEX, 0
        send    DAC_DATA, 0, 32, 1
        jmp     .frame
