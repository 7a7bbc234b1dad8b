; Two pixels of mode 13h, through a mask that drops the high nibble.

        org     100h
%include "video.inc"

        video   13h
        set_segment es, 0A000h
        mov     word [es:0], 0F471h
        send    PEL_MASK, 0Fh
        hold
