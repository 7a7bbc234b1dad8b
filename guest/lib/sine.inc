; Sines of whole degrees, as multiples of 2 ^ -30.
;
; That is far finer than a pixel, but the rotation rounds its results, and with
; 15 bits a few of them fall on the other side of a half.

%ifndef SINE_INC
%define SINE_INC

%include "lib/long.inc"

SINE_BITS               equ 30

        section .text

; sine: looks up a sine. The table holds a quarter of the wave; the rest are its
; mirror images.
;   In:       AX = the angle in degrees, not negative
;   Out:      DX:AX = its sine
;   Clobbers: BX, CX
sine:
        xor     dx, dx
        mov     bx, 180
        div     bx
        mov     cx, ax                  ; odd in the half below the axis
        sub     bx, dx
        cmp     bx, dx
        jbe     .look_up
        mov     bx, dx
.look_up:
        shl     bx, 1
        shl     bx, 1
        mov     ax, [sines + bx]
        mov     dx, [sines + bx + 2]
        test    cl, 1
        jz      .done
        negate_long dx, ax
.done:
        ret

        section .data

sines:
        dd          0,   18739379,   37473049,   56195305,   74900443   ; 0
        dd   93582766,  112236583,  130856211,  149435979,  167970228   ; 5
        dd  186453311,  204879599,  223243478,  241539355,  259761657   ; 10
        dd  277904834,  295963357,  313931728,  331804471,  349576144   ; 15
        dd  367241333,  384794656,  402230767,  419544355,  436730145   ; 20
        dd  453782903,  470697435,  487468587,  504091252,  520560366   ; 25
        dd  536870912,  553017922,  568996477,  584801711,  600428808   ; 30
        dd  615873009,  631129609,  646193961,  661061475,  675727625   ; 35
        dd  690187940,  704438018,  718473518,  732290163,  745883746   ; 40
        dd  759250125,  772385229,  785285058,  797945680,  810363241   ; 45
        dd  822533958,  834454122,  846120104,  857528349,  868675383   ; 50
        dd  879557810,  890172315,  900515665,  910584710,  920376381   ; 55
        dd  929887697,  939115760,  948057759,  956710970,  965072759   ; 60
        dd  973140576,  980911966,  988384560,  995556083, 1002424350   ; 65
        dd 1008987269, 1015242840, 1021189159, 1026824413, 1032146887   ; 70
        dd 1037154959, 1041847103, 1046221891, 1050277989, 1054014162   ; 75
        dd 1057429273, 1060522280, 1063292242, 1065738315, 1067859754   ; 80
        dd 1069655912, 1071126243, 1072270298, 1073087729, 1073578288   ; 85
        dd 1073741824                                                   ; 90

%endif
