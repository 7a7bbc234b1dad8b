; A row of cells in text MODE, one for each feature, with the cursor in the fifth.

        org     100h
%include "video.inc"

        video   MODE
        mov     bp, stripes
        video   1100h, 1000h, 1, 'a'
        video   1100h, 1000h, 1, 0C1h
        video   1100h, 1001h, 1, ' '
        video   1103h, 04h                      ; bright characters come from font 1
        video   0200h, 0, 0, 4

%if MODE == 7
        set_segment es, 0B000h
%else
        set_segment es, 0B800h
%endif
        mov     word [es:0], 0700h + 'a'        ; the ninth dot is background
        mov     word [es:2], 07C1h              ; the ninth dot repeats the eighth
        mov     word [es:4], 87DBh              ; blinks
        mov     word [es:6], 0120h              ; underlined in mode 7
        mov     word [es:10], 0F20h             ; from the second font
        hold

stripes: times 16 db 55h
