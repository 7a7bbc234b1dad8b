; Sets the mode whose number is MODE, prints in it, and leaves the bottom right of the screen lit.

        org     100h
%include "video.inc"

        video   MODE
        mov     si, message
.print: lodsb
        mov     ah, 0Eh
        mov     bx, 000Fh
        int     10h
        cmp     si, message.end
        jb      .print
        video   1130h
        mov     dh, dl
        video   0F00h, 0, 0, dx
        mov     dl, ah
        dec     dl
        video   0200h, 0, 0, dx
        video   09DBh, 0Fh, 1
        hold

message: db "Hello,", 13, 10, " ", 0C9h, 0CDh, " world"
.end:
