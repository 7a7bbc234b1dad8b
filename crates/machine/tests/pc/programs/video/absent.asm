; Asking for VESA, or for a mode that does not exist, changes nothing.

        org     100h
%include "video.inc"

        video   4F00h
        expect  ax, 4F00h
        video   4F02h, 101h
        expect  ax, 4F02h
        video   6Ah
        video   0F00h
        expect  al, 3
        pass
