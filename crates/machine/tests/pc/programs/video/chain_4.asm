; Mode 13h uses every fourth offset of the planes, as unchaining shows.

        org     100h
%include "video.inc"

        video   13h
        set_segment es, 0A000h
        mov     byte [es:0C006h], 77
        unchain
        set     GRAPHICS, 4, 2
        expect  byte [es:0C004h], 77
        expect  byte [es:3001h], 0
        pass
