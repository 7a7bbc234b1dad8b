; Stores bytes in both banks of a CGA's MODE.

        org     100h
%include "video.inc"

        video   MODE
        set_segment es, 0B800h
        mov     word [es:0], 0E41Bh
        mov     byte [es:2000h], 0C0h
        mov     byte [es:80], 30h
        hold
